import { byId, LiveView } from "/static/live.js";

const view = new LiveView((name) => fetch(`api/${name}`));
const site = await (await fetch("api/site")).json();
const { simulated } = await (await fetch("api/person")).json();
view.showSite(site, simulated && ((index) => fetch(`api/look/${index}`, { method: "PUT" })));
byId("hint").textContent = simulated ? "Click an object, and the person looks at it" : "Look into the lens first";
view.run(50, () => {}, "The demo has stopped. Start it again with: pepper-app demo");
