import type { Handler } from "./command.ts";

export const verify: Handler = ({ item }) => (item.isPull ? [] : "Only a pull request can be verified.");
