const HEADER = "id,customer,total";

export function exportOrders(orders) {
  if (orders.length === 0) return "";
  const rows = orders.map(({ id, customer, total }) => [id, customer, total].join(";"));
  return [HEADER, ...rows].join("\n");
}
