import { getInput, setFailed } from "@actions/core";
import { leftOut, messageOf, UserError } from "../../core/errors.ts";
import { redact } from "../../thread/secrets.ts";

try {
  const step = getInput("step");
  if (step === "checks") await (await import("./checks-step.ts")).checksStep();
  else if (step === "bot") await (await import("./bot-step.ts").catch(leftOut("the bot"))).botStep();
  else throw new UserError(`The input \`step\` must be checks or bot, not "${step}".`);
} catch (error) {
  setFailed(redact(messageOf(error)));
}
