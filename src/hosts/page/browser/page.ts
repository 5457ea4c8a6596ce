import { restoreDrafts, saveDraft } from "./drafts.ts";
import { restoreFolds, saveFolds } from "./folds.ts";
import { discard, send } from "./forms.ts";
import { drawGraphs } from "./graphs.ts";
import { refresh, watch } from "./updates.ts";

addEventListener("input", saveDraft);
addEventListener("submit", send);
addEventListener("reset", discard);
addEventListener("pagehide", saveFolds);
addEventListener("pageshow", ({ persisted }) => persisted && refresh());
// The version does not tell of a branch that was made in a terminal meanwhile.
addEventListener("focus", refresh);

// These come before the page has loaded, so that the browser finds its scroll place again.
restoreDrafts();
restoreFolds(document);
void drawGraphs(document).then(watch);
