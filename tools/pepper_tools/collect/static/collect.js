const [form, footer] = ["form", "footer"].map((tag) => document.querySelector(tag));
const [words, mark, refused, correction, consent, who] = ["words", "mark", "refused", "correction", "consent", "who"].map(
  (id) => document.getElementById(id),
);
const ARROW_MS = 500; // too short to find for someone who has looked away
const WATCH_MS = 1000;
const stopped = new AbortController();
let redoAsked = false;

async function ask(method, name, body) {
  const request = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${name}`, { ...request, signal: stopped.signal }).catch(() => {
    throw Object.assign(new Error("This page cannot reach pepper-app collect. Ask the researcher."), { offline: true });
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), answer);
  return answer;
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// The look in progress is never stored, and loading the page ends the sitting.
function stop() {
  if (footer.hidden) return;
  stopped.abort();
  location.reload();
}

document.getElementById("stop").onclick = stop;
document.onfullscreenchange = () => document.fullscreenElement || stop(); // the browser keeps that Esc to itself
addEventListener("keydown", ({ key, repeat }) => {
  if (key === "Escape") stop();
  if (key === "Backspace" && !repeat && !footer.hidden) redoAsked = true;
});

// Waits for one of the keys, or Backspace. Meanwhile Pepper watches, and this fails if the participant has left.
function pressed(...keys) {
  return new Promise(async (resolve, reject) => {
    let waiting = true;
    onkeydown = (event) => {
      const key = event.key.toLowerCase();
      if (![...keys, "backspace"].includes(key) || event.repeat) return;
      waiting = false;
      resolve(key);
    };
    try {
      for (await pause(WATCH_MS); waiting; await pause(WATCH_MS)) await ask("PUT", "watch");
    } catch (error) {
      reject(error);
    }
  });
}

function show(text) {
  mark.hidden = true;
  words.textContent = text;
}

async function announce(text, ...moreKeys) {
  show(text);
  const key = await pressed(" ", ...moreKeys);
  show("");
  return key;
}

function warn(text) {
  Object.assign(refused, { hidden: !text, textContent: text });
}

function enrolment(shown) {
  show("");
  form.reset();
  consent.textContent = shown.consent;
  warn(shown.notice);
  [form.hidden, correction.hidden] = [false, true];
  const { code, agreed, returning, correcting, height, measured } = form.elements;
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const typed = { code: code.value, height: height.valueAsNumber, to_the_eyes: measured.value === "eyes" };
      const ticks = { agreed: agreed.checked, returning: returning.checked, correcting: correcting.checked };
      try {
        resolve(await ask("POST", "begin", { ...typed, ...ticks, digest: shown.digest }));
        form.hidden = true;
        document.activeElement.blur();
      } catch (error) {
        const now = await ask("GET", "state").catch(() => shown);
        if (now.digest && now.digest !== shown.digest) [shown, consent.textContent, agreed.checked] = [now, now.consent, false];
        [correction.hidden, correcting.checked] = [!error.another_height, false];
        warn(error.message);
      }
    };
  });
}

async function lookAtADot(state) {
  const { dot, arrow } = state.trial;
  // In a smaller window the dots would not be where the labels say.
  if (!document.fullscreenElement) await document.documentElement.requestFullscreen();
  Object.assign(mark.style, { left: `${100 * dot[0]}%`, top: `${100 * dot[1]}%` });
  Object.assign(mark, { hidden: false, textContent: "" });
  await ask("PUT", "record");
  if (redoAsked) return state;
  mark.textContent = arrow === "left" ? "←" : "→";
  const prompt = "Press the arrow key that you saw: ← or →.\nIf you missed it, press the space bar to see the dot again.";
  const hiding = setTimeout(() => show(prompt), ARROW_MS);
  const key = await pressed("arrowleft", "arrowright", " ").finally(() => clearTimeout(hiding));
  show("");
  return key.startsWith("arrow") ? ask("POST", "keep", { key: key.replace("arrow", "") }) : state;
}

async function lookAtAnObject(state) {
  show(`Look at: ${state.trial.object || "Pepper's camera"}\n${state.done + 1} of ${state.total}`);
  await ask("PUT", "record");
  return redoAsked ? state : ask("POST", "keep", {});
}

function directions({ trial: { spot, place: [x, y], dot }, done, total }) {
  const side = y ? `${Math.abs(y).toFixed(2)} m to your ${y > 0 ? "right" : "left"}` : "in the middle";
  const task = dot ? "Look at each dot, then press the arrow key that it turns into." : "Look at what Pepper names.";
  const where = `Stand on ${dot ? `spot ${spot}` : "the mark"}: ${x.toFixed(2)} m from Pepper, ${side}.`;
  return `${where}\n${task}\n${done} of ${total} done.\nPress the space bar.`;
}

let [spot, problem] = [null, null];

// Does the next thing, and returns the state after it.
async function step(state) {
  footer.hidden = !state.participant;
  who.textContent = state.participant;
  if (!state.participant) {
    [spot, problem, redoAsked] = [null, null, false];
    return enrolment(state);
  }
  if (redoAsked) {
    redoAsked = false;
    return ask("PUT", "redo");
  }
  if (problem) {
    const key = await announce(`${problem}\nPress the space bar to try again, or S to skip this look.`, "s");
    problem = null;
    return key === "s" ? ask("PUT", "skip") : state;
  }
  if (!state.trial && state.done < state.total) {
    const tally = `Only ${state.done} of ${state.total} looks were recorded. Please tell the researcher.`;
    const key = await announce(`${tally}\nPress the space bar to try the others again, or F to finish without them.`, "f");
    spot = null;
    return key === "backspace" ? state : ask("PUT", key === "f" ? "end" : "again");
  }
  if (!state.trial) {
    const key = await announce("That was the last one. Thank you.\nPress the space bar.");
    return key === " " ? ask("PUT", "end") : state;
  }
  if (state.trial.spot !== spot) {
    await ask("PUT", "head");
    spot = (await announce(directions(state))) === " " ? state.trial.spot : null;
    return state;
  }
  return (state.trial.dot ? lookAtADot : lookAtAnObject)(state);
}

// Whoever opens the page sees the form, even if the last person never stopped.
for (let state = null, opened = false; !stopped.signal.aborted; ) {
  try {
    state ??= await (opened ? ask("GET", "state") : ask("PUT", "end"));
    opened = true;
    state = await step(state);
  } catch (error) {
    [state, problem] = [null, error.message];
    if (error.offline && !stopped.signal.aborted) {
      show(problem);
      await pause(WATCH_MS);
    }
  }
}
