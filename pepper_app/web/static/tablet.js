// ES5 only: the tablet's browser is Chrome 44. Every word that it shows comes from /tablet/screen.
(function () {
  "use strict";

  var PREVIEW = /[?&]preview\b/.test(location.search); // on the staff page, where a tap must not move the robot
  var REFRESH_MS = PREVIEW ? 1000 : 250;
  var DOWN_AFTER_MS = 3000;
  var RETRY_MS = 3000;
  var SETTLE_MS = 600; // a tap this soon after the last one was meant for the screen before
  var REWIND_AFTER_MS = 60000;

  var latest = null; // the last screen that the application sent
  var drawn = {}; // what each part was last drawn from
  var heardAt = 0;
  var tappedAt = -Infinity;
  var touchedAt = 0;
  var previewed = null;

  function byId(id) {
    return document.getElementById(id);
  }

  function now() {
    return performance.now();
  }

  // A line must not break inside "1 249,00 €" or "75 cl", or between a word and its French punctuation.
  function unbroken(text) {
    return (text || "").replace(/(\d) (?=[\d€£$%]|[cmk]?[lg]\b)/g, "$1\u00a0").replace(/« /g, "«\u00a0").replace(/ (?=[»!?:;])/g, "\u00a0");
  }

  function add(parent, tag, text, className) {
    var child = parent.appendChild(document.createElement(tag));
    child.textContent = unbroken(text);
    child.className = className || "";
    return child;
  }

  // The address may carry a key, which every request repeats.
  function address(path, query) {
    return path + (location.search || "?") + "&" + (query || "");
  }

  function send(method, url, body, done) {
    var request = new XMLHttpRequest();
    request.open(method, url);
    request.timeout = DOWN_AFTER_MS;
    request.setRequestHeader("Content-Type", "application/json");
    request.onloadend = function () {
      done(request.status === 200 ? JSON.parse(request.responseText) : null);
    };
    request.send(body && JSON.stringify(body));
  }

  function onTap(element, tile, product, topic) {
    element.onclick = function () {
      if (now() - tappedAt < SETTLE_MS) return;
      tappedAt = now();
      if (PREVIEW) {
        previewed = product || "";
        return refresh();
      }
      send("POST", address("tap"), { tile: tile, product: product, topic: topic }, function () {
        tappedAt = now();
        refresh();
      });
    };
  }

  // Drawing again would lose the scroll position, and reload the pictures.
  function drawIfChanged(part, content, draw) {
    var text = JSON.stringify(content);
    if (drawn[part] !== text) draw(content);
    drawn[part] = text;
  }

  function addPicture(parent, product) {
    var frame = add(parent, "div", "", "picture brand-text");
    var initial = add(frame, "span", product.name.match(/^[\ud800-\udbff]?./)[0].toUpperCase());
    initial.setAttribute("aria-hidden", "true");
    if (product.image) addImage(frame, product);
  }

  function addImage(frame, product) {
    var image = add(frame, "img");
    image.alt = "";
    image.onerror = function () {
      frame.removeChild(image);
      setTimeout(function () {
        if (document.body.contains(frame)) addImage(frame, product);
      }, RETRY_MS);
    };
    image.src = address("image", "product=" + encodeURIComponent(product.key) + "&version=" + product.image);
  }

  function setPrice(element, product) {
    element.textContent = unbroken(product.price);
    if (product.old_price) add(element, "s", product.old_price);
  }

  function drawStore(store) {
    var ground = ".brand-ground { background: " + store.colour + "; color: " + store.on + "; }";
    byId("colours").textContent = ground + " .brand-text { color: " + store.deep + "; }";
    byId("store").textContent = store.logo ? "" : store.name;
    if (!store.logo) return;
    var logo = add(byId("store"), "img");
    logo.alt = store.name || "";
    logo.src = address("logo", "version=" + store.logo);
  }

  function drawProducts(products) {
    var list = byId("products");
    list.textContent = "";
    list.className = products.length <= 4 ? "few very-few" : products.length <= 6 ? "few" : "";
    products.forEach(addProduct.bind(null, list, null));
  }

  function addProduct(list, topic, product) {
    var tile = add(list, "div", "", "product"); // in Chrome 44 a button cannot be a flex container
    tile.setAttribute("role", "button");
    addPicture(tile, product);
    add(tile, "b", product.name);
    setPrice(add(tile, "p", "", "brand-text"), product);
    onTap(tile, null, product.key, topic);
  }

  // A tap names the topic that it was drawn for, so it can answer no other.
  function drawChoices(offer) {
    byId("choices").textContent = "";
    byId("choices").className = offer.products.length > 3 ? "many" : offer.products.length > 2 ? "three" : "";
    offer.products.forEach(addProduct.bind(null, byId("choices"), offer.topic));
  }

  function drawOthers(offer) {
    var list = byId("others");
    list.textContent = "";
    list.className = offer.products.length > 1 ? "several" : "";
    if (offer.products.length) add(list, "small", offer.text);
    offer.products.forEach(function (product) {
      var button = add(list, "div", "", "other");
      button.setAttribute("role", "button");
      addPicture(button, product);
      add(button, "b", product.name);
      onTap(button, null, product.key, offer.topic);
    });
  }

  // A card has no room for them all, so there they open from a globe.
  function drawLanguages(languages) {
    byId("globe").hidden = !languages.length;
    [byId("languages"), byId("card-languages")].forEach(function (list) {
      list.textContent = "";
      languages.forEach(function (language) {
        add(list, "button", language.name).onclick = function () {
          byId("card-languages").hidden = true;
          tappedAt = now(); // another product may lie beneath
          if (!PREVIEW) send("POST", address("language"), { language: language.key }, refresh.bind(null, null));
        };
      });
    });
  }

  function drawCard(product) {
    if (!product) return;
    byId("picture").textContent = byId("details").textContent = "";
    addPicture(byId("picture"), product);
    byId("title").textContent = unbroken(product.name);
    setPrice(byId("price"), product);
    byId("text").textContent = unbroken(product.description);
    product.details.forEach(function (detail) {
      add(byId("details"), "dt", detail[0]);
      add(byId("details"), "dd", detail[1]);
    });
  }

  function drawTiles(content) {
    var row = byId(content.view).querySelector(".tiles");
    row.textContent = "";
    content.tiles.forEach(function (tile) {
      onTap(add(row, "button", tile.label, "brand-ground"), tile.name, content.product);
    });
  }

  function drawWords(words) {
    document.documentElement.lang = words.language;
    byId("greeting").textContent = words.texts.title;
    byId("invitation").textContent = words.texts[words.invitation];
    byId("notice").textContent = words.texts.notice + (words.listens ? " " + words.texts.listens : "");
    byId("back").textContent = words.texts.back;
    byId("which").textContent = words.texts.which;
    byId("how").textContent = words.texts[words.hears ? "say" : "how"];
    byId("message").textContent = unbroken(words.message);
    eachView(function (view) {
      view.querySelector(".down").textContent = words.texts.more;
    });
  }

  function show(screen, isUp) {
    var key = screen.product && screen.product.key;
    var hasContent = screen.products.length || screen.tiles.length || screen.message;
    var view = !isUp ? "away" : screen.asking ? "question" : key ? "card" : hasContent ? "welcome" : "empty";
    var watching = isUp && screen.watching;
    var invitation = watching ? "welcome" : isUp && screen.products.length ? "browse" : "away";
    byId("screen").className = view + (watching ? " watching" : "") + (screen.others.length ? " offers" : "") + (screen.scripted ? " scripted" : "");
    drawIfChanged("words", { language: screen.language, texts: screen.texts, invitation: invitation, message: screen.message, listens: screen.listens, hears: screen.hears }, drawWords);
    drawIfChanged("languages", screen.languages, drawLanguages);
    drawIfChanged("store", screen.store, drawStore);
    drawIfChanged("products", screen.products, drawProducts);
    drawIfChanged("card", screen.product, drawCard);
    drawIfChanged("choices", { products: screen.asking ? [screen.product].concat(screen.others) : [], topic: screen.topic }, drawChoices);
    drawIfChanged("others", { text: screen.texts.instead, products: screen.others, topic: screen.topic }, drawOthers);
    drawIfChanged("tiles", { view: key ? "card" : "welcome", product: key, tiles: screen.tiles }, drawTiles);
    drawIfChanged("subject", [key, screen.message], function () {
      byId("card-languages").hidden = true;
      if (key || screen.message) scrollerOf(byId(key ? "card" : "welcome")).scrollTop = 0;
    });
    if (now() - touchedAt > REWIND_AFTER_MS) scrollerOf(byId("welcome")).scrollTop = 0;
    eachView(showScrolling);
  }

  function eachView(visit) {
    Array.prototype.forEach.call(document.querySelectorAll(".view"), visit);
  }

  function scrollerOf(view) {
    return view.querySelector(".scroller");
  }

  // Nobody expects a robot's chest to scroll, so buttons say when there is more.
  function showScrolling(view) {
    var scroller = scrollerOf(view);
    var above = scroller.scrollTop > 2;
    var below = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight > 2;
    view.className = "view" + (above || below ? " scrolls" : "") + (below ? " has-more" : "");
    view.querySelector(".up").disabled = !above;
    view.querySelector(".down").disabled = !below;
  }

  function makeScrollable(view) {
    var scroller = scrollerOf(view);
    scroller.onscroll = function () {
      touchedAt = now();
      showScrolling(view);
    };
    view.querySelector(".up").onclick = glide.bind(null, scroller, -1, 8);
    view.querySelector(".down").onclick = glide.bind(null, scroller, 1, 8);
  }

  function glide(scroller, direction, steps) {
    scroller.scrollTop += direction * 0.09 * scroller.clientHeight;
    if (steps > 1) requestAnimationFrame(glide.bind(null, scroller, direction, steps - 1));
  }

  var asked = 0;
  function refresh(then) {
    var number = ++asked;
    send("GET", address("screen", previewed ? "product=" + encodeURIComponent(previewed) : ""), null, function (screen) {
      if (screen) heardAt = now();
      if (number === asked) latest = screen || latest; // an earlier answer may come later
      if (latest) show(latest, now() - heardAt < DOWN_AFTER_MS);
      if (then) then();
    });
  }

  function fitTheWindow() {
    var page = document.documentElement;
    var scale = Math.min(page.clientWidth / 1280, page.clientHeight / 800);
    byId("screen").style.transform = scale === 1 ? "" : "scale(" + scale + ")";
  }

  window.onresize = fitTheWindow;
  fitTheWindow();
  eachView(makeScrollable);
  onTap(byId("back"), null, null);
  byId("globe").onclick = function () {
    byId("card-languages").hidden = !byId("card-languages").hidden;
  };
  (function keepRefreshing() {
    refresh(function () {
      setTimeout(keepRefreshing, REFRESH_MS);
    });
  })();
})();
