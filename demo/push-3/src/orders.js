const HEADER = "id,customer,total";

export function exportOrders(orders) {
  const rows = orders.map(({ id, customer, total }) => [id, quote(customer), total.toFixed(2)].join(","));
  return [HEADER, ...rows].join("\n");
}

function quote(text) {
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
