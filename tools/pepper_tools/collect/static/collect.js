const form = document.querySelector("form");
const [words, mark, refused] = ["words", "mark", "refused"].map((id) => document.getElementById(id));
const ARROW_MS = 500; // too short to find for someone who has looked away

async function ask(method, name, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${name}`, { method, headers, body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function pressed(...keys) {
  return new Promise((resolve) => {
    onkeydown = (event) => {
      if (!keys.includes(event.key) || event.repeat) return;
      onkeydown = null;
      resolve(event.key);
    };
  });
}

async function announce(text) {
  mark.hidden = true;
  words.textContent = `${text}\nPress the space bar.`;
  await pressed(" ");
  words.textContent = "";
}

function enrolment(consent) {
  document.getElementById("consent").textContent = consent;
  form.reset();
  form.hidden = false;
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const { code, agreed, returning, height, measured } = form.elements;
      const ticks = { agreed: agreed.checked, returning: returning.checked, to_the_eyes: measured.value === "eyes" };
      try {
        resolve(await ask("POST", "begin", { code: code.value, height: height.valueAsNumber, ...ticks }));
        form.hidden = refused.hidden = true;
        document.activeElement.blur();
      } catch (error) {
        Object.assign(refused, { hidden: false, textContent: error.message });
      }
    };
  });
}

async function lookAtADot({ dot, arrow }) {
  // In a smaller window the dots would not be where the labels say.
  if (!document.fullscreenElement) await document.documentElement.requestFullscreen();
  Object.assign(mark.style, { left: `${100 * dot[0]}%`, top: `${100 * dot[1]}%` });
  Object.assign(mark, { hidden: false, textContent: "" });
  await ask("PUT", "record");
  if (!document.fullscreenElement) throw new Error("The page has left the full screen.");
  mark.textContent = arrow === "left" ? "←" : "→";
  const hiding = setTimeout(() => (mark.hidden = true), ARROW_MS);
  const key = await pressed("ArrowLeft", "ArrowRight");
  clearTimeout(hiding);
  mark.hidden = true;
  return ask("POST", "keep", { key: key === "ArrowLeft" ? "left" : "right" });
}

async function lookAtAnObject({ object }, { done, total }) {
  words.textContent = `Look at: ${object || "Pepper's camera"}\n${done + 1} of ${total}`;
  await ask("PUT", "record");
  return ask("POST", "keep", {});
}

function directions({ spot, place: [x, y], dot }, { done, total }) {
  const side = y ? `${Math.abs(y).toFixed(2)} m to your ${y > 0 ? "right" : "left"}` : "in the middle";
  const task = dot ? "Look at each dot, then press the arrow key that it turns into." : "Look at what Pepper names.";
  return `Stand on ${dot ? `spot ${spot}` : "the mark"}: ${x.toFixed(2)} m from Pepper, ${side}.\n${task}\n${done} of ${total} done.`;
}

let spot = null;
for (let state = null; ; ) {
  try {
    state ??= await ask("GET", "state");
    if (!state.participant) {
      [state, spot] = [await enrolment(state.consent), null];
    } else if (!state.trial) {
      await announce("That was the last one. Thank you.");
      state = await ask("PUT", "end");
    } else if (state.trial.spot !== spot) {
      await ask("PUT", "head");
      await announce(directions(state.trial, state));
      spot = state.trial.spot;
    } else {
      state = await (state.trial.dot ? lookAtADot : lookAtAnObject)(state.trial, state);
    }
  } catch (error) {
    await announce(error.message);
    state = null;
  }
}
