const HEADER = "id,customer,total";

export function exportOrders(orders) {
  const rows = orders.map(({ id, customer, total }) => [id, customer, total].join(","));
  return [HEADER, ...rows].join("\n");
}
