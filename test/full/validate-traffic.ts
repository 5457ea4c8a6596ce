import { expect } from "vitest";
import { inspectors } from "../support/world.ts";
import { deliveryFaults, exchangeFaults } from "./github-description.ts";

// The sandbox itself holds queries to GitHub's schema.
const isRest = ({ route }) => route !== "/graphql";

// Holds all that passes between the App and the sandbox, in every journey, to GitHub's own description.
inspectors.push(({ wire, webhooks }) => {
  expect(wire.exchanges.length + webhooks.deliveries.length).toBeGreaterThan(0);
  expect([
    ...new Set([
      ...wire.exchanges.filter(isRest).flatMap(exchangeFaults),
      ...webhooks.deliveries.flatMap(deliveryFaults),
    ]),
  ]).toEqual([]);
  expect(
    wire.exchanges.filter(({ route, apiVersion }) => route.startsWith("/repos") && apiVersion !== "2022-11-28"),
  ).toEqual([]);
});
