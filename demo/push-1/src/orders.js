const HEADER = "id,customer,total";

export function exportOrders(orders) {
  if (orders.length === 0) return "";
  const rows = orders.map(({ id, customer, total }) => [id, quote(customer), total].join(","));
  return [HEADER, ...rows].join("\n");
}

function quote(text) {
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
