import { execaSync } from "execa";

/** The command line is tested as it ships. */
export default function build() {
  execaSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
}
