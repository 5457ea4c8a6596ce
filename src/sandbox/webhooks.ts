import { randomUUID } from "node:crypto";
import { sign } from "@octokit/webhooks-methods";

export type Delivery = { readonly id: string; readonly event: string; readonly payload: object; status?: number };

/** What goes wrong with a delivery. Those that are held go out on `release`, newest first. */
export type DeliveryFault = "drop" | "repeat" | "hold";

export type Webhooks = {
  readonly deliveries: Delivery[];
  /** Deliveries go to each in turn, as through a load balancer. */
  urls: readonly string[];
  /** Told of every event, as Actions is, whatever becomes of its delivery. */
  readonly listeners: ((delivery: Delivery) => void)[];
  faultFor(delivery: Delivery): DeliveryFault | undefined;
  send(event: string, payload: object): void;
  release(): void;
};

export function createWebhooks(secret: string, inBackground: (work: Promise<unknown>) => void): Webhooks {
  const held: Delivery[] = [];
  let sent = 0;

  const post = async (url: string, delivery: Delivery) => {
    const body = JSON.stringify(delivery.payload);
    const headers = {
      "content-type": "application/json",
      "x-github-event": delivery.event,
      "x-github-delivery": delivery.id,
      "x-hub-signature-256": await sign(secret, body),
    };
    // As on GitHub, a delivery that finds nobody listening is not tried again.
    const response = await fetch(url, { method: "POST", headers, body }).catch(() => undefined);
    await response?.arrayBuffer();
    delivery.status = response?.status;
  };
  const deliver = (delivery: Delivery) => {
    const url = webhooks.urls[sent++ % webhooks.urls.length];
    if (url !== undefined) inBackground(post(url, delivery));
  };

  const webhooks: Webhooks = {
    deliveries: [],
    urls: [],
    listeners: [],
    faultFor: () => undefined,
    send(event, payload) {
      const delivery = { id: randomUUID(), event, payload };
      webhooks.deliveries.push(delivery);
      for (const listener of webhooks.listeners) listener(delivery);
      const fault = webhooks.faultFor(delivery);
      if (fault === "hold") held.push(delivery);
      if (fault === "repeat") deliver(delivery);
      if (fault !== "hold" && fault !== "drop") deliver(delivery);
    },
    release() {
      for (const delivery of held.splice(0).reverse()) deliver(delivery);
    },
  };
  return webhooks;
}
