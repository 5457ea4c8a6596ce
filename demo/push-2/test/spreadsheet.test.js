import assert from "node:assert/strict";
import { test } from "node:test";
import { exportOrders } from "../src/orders.js";

test("AC-1.1 quotes a name with a comma", () => {
  assert.match(exportOrders([{ id: 1, customer: "Acme, Inc.", total: 9.99 }]), /^1,"Acme, Inc\.",9\.99$/m);
});

test("AC-1.2 handles no orders", () => {
  assert.equal(exportOrders([]), "id,customer,total");
});
