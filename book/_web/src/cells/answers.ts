// Answers kept in the browser. This is a stored format: a key has its version and the exercise's id.

export interface Answer {
  code: string;
  solved: boolean;
}

const key = (exercise: string): string => `regcv:answer:1:${exercise}`;

export function loadAnswer(exercise: string): Answer | undefined {
  try {
    const { code, solved } = JSON.parse(localStorage.getItem(key(exercise)) ?? "{}");
    return typeof code === "string" ? { code, solved: solved === true } : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the browser agreed to it. With no answer, the stored one is removed. */
export function storeAnswer(exercise: string, answer?: Answer): boolean {
  try {
    if (answer) localStorage.setItem(key(exercise), JSON.stringify(answer));
    else localStorage.removeItem(key(exercise));
    return true;
  } catch {
    return false;
  }
}
