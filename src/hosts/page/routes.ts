import { type Context, Hono } from "hono";
import { messageOf } from "../../core/errors.ts";
import { issueNumbered } from "../../sandbox/state.ts";
import type { LocalGitHub } from "../demo/local-github.ts";
import { type Fields, HOME_ACTIONS, ITEM_ACTIONS } from "./actions.ts";
import type { Copy } from "./copy.ts";
import { homeView } from "./views/home.ts";
import { itemView } from "./views/item.ts";
import { type Html, layout } from "./views/layout.ts";

const ITEM = ":item{[0-9]+}";

export function routes({ sandbox, app: { queue } }: LocalGitHub, copy: Copy, root: string): Hono {
  const { repo } = copy;
  const { wire, webhooks } = sandbox;
  const itemOf = ({ req }: Context) => issueNumbered(repo, Number(req.param("item")));

  /** The bot's changes are writes to the API, and each of a person's sends an event. */
  const status = async () => {
    const isBusy = (await queue.isBusy()) || sandbox.isBusy();
    const writes = wire.exchanges.filter(({ isWrite }) => isWrite).length;
    const version = [writes, webhooks.deliveries.length, wire.errors.length, isBusy].join(" ");
    return { version, isBusy, error: wire.errors.map(messageOf).at(-1) };
  };
  /** The status is read first, so that a change made while the view is built counts as news. */
  const show = async (context: Context, title: string, view: () => Promise<Html>) =>
    context.html(layout({ name: repo.name, title, ...(await status()) }, await view()));

  const app = new Hono()
    .get(root, (context) => show(context, repo.name, async () => homeView(repo, await copy.branches())))
    .get(root + ITEM, (context) => {
      const item = itemOf(context);
      return show(context, `${item.title} #${item.number}`, () => itemView(repo, item));
    })
    .get(`${root}version`, async (context) => context.text((await status()).version))
    .post(`${root}*`, (_, next) => {
      wire.errors.length = 0;
      return next();
    });
  for (const [name, act] of Object.entries(HOME_ACTIONS))
    app.post(root + name, async (context) => context.redirect(root + (await act(copy, await fieldsOf(context))), 303));
  for (const [name, act] of Object.entries(ITEM_ACTIONS))
    app.post(`${root}${ITEM}/${name}`, async (context) => {
      const item = itemOf(context);
      await act(copy, item, await fieldsOf(context));
      return context.redirect(root + item.number, 303);
    });
  return app;
}

/** A browser sends each line's end as CRLF. */
async function fieldsOf({ req }: Context): Promise<Fields> {
  const fields = Object.entries(await req.parseBody());
  return Object.fromEntries(fields.map(([name, value]) => [name, String(value).replaceAll("\r\n", "\n")]));
}
