export const AXES = ["functional", "visual", "quality", "architecture", "security"] as const;

export type Axis = (typeof AXES)[number];
