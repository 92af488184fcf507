// ES5 only: the tablet's browser is Chrome 44.
(function () {
  "use strict";

  var REFRESH_MS = 250;
  var shown = "";

  function byId(id) {
    return document.getElementById(id);
  }

  function add(parent, tag, text) {
    var child = parent.appendChild(document.createElement(tag));
    child.textContent = text;
    return child;
  }

  // The address may carry a key, which every request repeats.
  function address(path, query) {
    return path + (location.search || "?") + "&" + (query || "");
  }

  function send(method, path, body, done) {
    var request = new XMLHttpRequest();
    request.open(method, address(path));
    request.timeout = 3000;
    request.setRequestHeader("Content-Type", "application/json");
    request.onloadend = function () {
      done(request.status === 200 ? request.responseText : null);
    };
    request.send(body && JSON.stringify(body));
  }

  function button(parent, label, tile, product) {
    var made = add(parent, "button", label);
    made.onclick = function () {
      send("POST", "tap", { tile: tile, product: product }, function () {
        send("GET", "screen", null, show);
      });
    };
    return made;
  }

  function show(text) {
    if (!text || text === shown) return;
    shown = text;
    var screen = JSON.parse(text);
    var product = screen.product;
    document.body.className = product ? "card" : "";
    byId("title").textContent = product ? product.name : screen.texts.title;
    byId("price").textContent = product ? product.price : "";
    byId("text").textContent = product ? product.description : screen.message || screen.texts.welcome;
    byId("notice").textContent = screen.texts.notice;
    var image = product && product.image;
    byId("picture").textContent = product && !image ? product.name.charAt(0).toUpperCase() : "";
    byId("picture").style.backgroundImage = image ? 'url("' + address("image", "product=" + encodeURIComponent(product.key)) + '")' : "";

    byId("products").textContent = byId("tiles").textContent = "";
    screen.products.forEach(function (item) {
      var tile = button(byId("products"), "", null, item.key);
      add(tile, "b", item.name);
      add(tile, "span", item.price);
    });
    screen.tiles.forEach(function (tile) {
      button(byId("tiles"), tile.label, tile.name, product && product.key);
    });
    if (product) button(byId("tiles"), screen.texts.back, null, null).className = "back";
  }

  (function refresh() {
    send("GET", "screen", null, function (text) {
      show(text);
      setTimeout(refresh, REFRESH_MS);
    });
  })();
})();
