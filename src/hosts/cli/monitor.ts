import { emitKeypressEvents } from "node:readline";
import PQueue from "p-queue";
import wrapAnsi from "wrap-ansi";
import { messageOf } from "../../core/errors.ts";
import { eventLine, goalLine, interviewLines, specLines, summaryLine, taskLines } from "../remote/describe.ts";
import { connectAsUser } from "../remote/host.ts";
import { type View, watcher } from "../remote/watch.ts";
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { type Terminal, terminalOn } from "./terminal.ts";

const LOOK_EVERY_MS = 10_000;
const MAX_GOALS_SHOWN = 5;
const SCREEN = { enter: "\x1b[?1049h\x1b[?25l", leave: "\x1b[?25h\x1b[?1049l", clear: "\x1b[H\x1b[J" };

/** When piped, it prints one frame and ends. */
export async function monitor(item: number | undefined): Promise<ExitCode> {
  const { stdin, stdout } = process;
  const look = watcher(await connectAsUser());
  let wanted = item;
  let snapshot = await look(wanted);
  if (!stdin.isTTY || !stdout.isTTY) {
    console.log(frame(snapshot, { ...terminalOn(stdout), columns: Infinity }, Infinity).join("\n"));
    return EXIT.fine;
  }

  const looks = new PQueue({ concurrency: 1 });
  const draw = () => {
    const terminal = { ...terminalOn(stdout), columns: stdout.columns };
    const footer = terminal.style("dim", cut(snapshot.note ?? "↑ ↓ choose a goal · q quits", terminal.columns));
    stdout.write(SCREEN.clear + [...frame(snapshot, terminal, stdout.rows - 2), "", footer].join("\n"));
  };
  const refresh = async () => {
    snapshot = await look(wanted).catch((error) => ({ ...snapshot, note: messageOf(error) }));
    if (!looks.isPaused) draw();
  };
  const queueRefresh = () => void (looks.size === 0 && looks.add(refresh));
  const timer = setInterval(queueRefresh, LOOK_EVERY_MS);
  stdout.on("resize", draw).write(SCREEN.enter);
  draw();

  emitKeypressEvents(stdin.setRawMode(true));
  await new Promise((quit) => {
    process.once("SIGTERM", quit);
    stdin.on("keypress", (_, { name, ctrl }) => {
      if (name === "q" || (ctrl && name === "c")) return quit(undefined);
      const step = { up: -1, k: -1, down: 1, j: 1 }[String(name)];
      if (step === undefined) return;
      const { goals, chosen } = snapshot;
      wanted =
        goals[goals.findIndex(({ number }) => number === (wanted ?? chosen?.goal.number)) + step]?.number ?? wanted;
      queueRefresh();
    });
  });
  clearInterval(timer);
  looks.pause();
  stdin.setRawMode(false).pause();
  stdout.off("resize", draw).write(SCREEN.leave);
  return EXIT.fine;
}

/** The log gets whatever rows the rest leaves, and shows its end. */
function frame({ goals, chosen }: View, { columns, style }: Terminal, rows: number): string[] {
  const section = (title: string, lines: readonly string[]) =>
    lines.length === 0 ? [] : ["", style("bold", cut(title, columns)), ...lines.map((line) => cut(line, columns))];
  const listed = !chosen || goals.some(({ number }) => number === chosen.goal.number) ? goals : [chosen.goal, ...goals];
  const index = listed.findIndex(({ number }) => number === chosen?.goal.number);
  const first = Math.max(0, index + 1 - MAX_GOALS_SHOWN);
  const shown = listed.slice(first, rows === Infinity ? undefined : first + MAX_GOALS_SHOWN);
  const head = [
    style("bold", cut(`Goals: ${summaryLine(goals)}`, columns)),
    ...shown.map((goal) => cut(`${goal === listed[index] ? "›" : " "} ${goalLine(goal)}`, columns)),
  ];
  if (!chosen) return head;
  const { overview } = chosen;
  const above = [
    ...head,
    ...section("Interview", interviewLines(overview)),
    ...section("Tasks", taskLines(overview)),
    ...section("Spec", specLines(overview)),
  ];
  const room = rows - above.length - 2;
  return [...above, ...section("Log", room > 0 ? overview.events.slice(-room).map(eventLine) : [])].slice(0, rows);
}

function cut(line: string, columns: number): string {
  const [first = "", ...rest] = wrapAnsi(line, columns - 1, { hard: true, wordWrap: false, trim: false }).split("\n");
  return rest.length > 0 ? `${first}…` : first;
}
