import assert from "node:assert/strict";
import { test } from "node:test";
import { exportOrders } from "../src/orders.js";

test("AC-1.3 writes totals with two decimals", () => {
  assert.match(exportOrders([{ id: 1, customer: "Acme", total: 5 }]), /,5\.00$/);
});
