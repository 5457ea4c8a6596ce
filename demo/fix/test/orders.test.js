import assert from "node:assert/strict";
import { test } from "node:test";
import { exportOrders } from "../src/orders.js";

test("writes a header and a row for each order", () => {
  assert.equal(exportOrders([{ id: 1, customer: "Acme", total: 9.99 }]), "id,customer,total\n1,Acme,9.99");
});

test("writes the header for no orders", () => {
  assert.equal(exportOrders([]), "id,customer,total");
});
