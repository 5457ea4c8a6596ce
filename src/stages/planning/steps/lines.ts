import { z } from "zod";

export const line = z.string().trim().min(1);
export const lines = z.array(line);
