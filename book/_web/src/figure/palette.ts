// The book's colours, as in `plots/style.py`. The style sheet swaps them in the dark theme.

export const BLUE = "#1c64b8";
export const AMBER = "#b87800";
export const RED = "#d62839";
export const GREEN = "#178250";
export const GREY = "#6b7280";
export const INK = "#22262b";
export const PALE = "#d5d9df";
export const LIGHT_BLUE = "#9ccbf7";
export const YELLOW = "#ffcb3d";
export const PAPER = "#ffffff";
export const CLASSES = ["#7a4fc0", "#14907f", "#59616c", "#cf5fa8", "#8a6240", "#7d9420"];
