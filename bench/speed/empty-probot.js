// What the App is compared with: Probot's own server, with a handler that does nothing.
import { run } from "probot";

await run((app) => app.on("issues", () => {}));
