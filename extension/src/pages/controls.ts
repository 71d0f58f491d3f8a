/** Form controls that each save one setting as it changes. `name` is the setting's. */

import type { Key } from "../i18n";
import { LABELS, type Settings, save } from "../settings";
import { create, phrase } from "./page";

type Named<Value> = {
  [Name in keyof Settings]: Settings[Name] extends Value ? Name : never;
}[keyof Settings];

/** Every saved change has each open tab judged again, so a list waits for a pause in the typing. */
const TYPING_MS = 300;

const lines = (text: string): string[] => [
  ...new Set(
    text
      .split(/[\n,]/)
      .map((line) => line.trim())
      .filter(Boolean),
  ),
];

export function toggle(name: Named<boolean>, hint?: Key): HTMLElement {
  const input = create("input", { type: "checkbox", role: "switch", name });
  input.onchange = () => save({ [name]: input.checked });
  const text = create("span", {}, phrase("span", name), ...(hint ? [phrase("small", hint)] : []));
  return create("label", { className: "toggle" }, text, input);
}

export function group(legend: Key, ...controls: HTMLElement[]): HTMLElement {
  return create("fieldset", {}, phrase("legend", legend), ...controls);
}

export function choice<Name extends Named<string>>(
  name: Name,
  ...values: Settings[Name][]
): HTMLElement {
  const options = values.map((value) => {
    const input = create("input", {
      type: "radio",
      name,
      value,
      onchange: () => save({ [name]: value }),
    });
    return create("label", {}, input, phrase("span", value));
  });
  return group(name, create("div", { className: "choice" }, ...options));
}

export function sensitivity(): HTMLElement {
  const control = choice("sensitivity", "lenient", "balanced", "strict");
  control.append(create("small", { id: "sensitivity-hint" }));
  return control;
}

export function labels(withHints: boolean): HTMLElement {
  return group(
    "labels",
    ...LABELS.map((label) => toggle(label, withHints ? `${label}Hint` : undefined)),
  );
}

export function list(name: Named<string[]>): HTMLElement {
  const input = create("textarea", { name, rows: 4, spellcheck: false });
  let pause: ReturnType<typeof setTimeout> | undefined;
  const keep = (): void => {
    clearTimeout(pause);
    void save({ [name]: lines(input.value) });
  };
  input.onchange = keep;
  input.oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(keep, TYPING_MS);
  };
  return create(
    "label",
    { className: "field" },
    phrase("span", name),
    phrase("small", `${name}Hint`),
    input,
  );
}

/** Makes every control show its setting. Text that is being typed is left alone. */
export function showSettings(settings: Settings): void {
  for (const input of document.querySelectorAll<HTMLInputElement>("[name]")) {
    const value = settings[input.name as keyof Settings];
    if (input.type === "checkbox") input.checked = value === true;
    else if (input.type === "radio") input.checked = value === input.value;
    else if (Array.isArray(value) && !(input === document.activeElement && document.hasFocus())) {
      input.value = value.join("\n");
    }
  }
  document
    .getElementById("sensitivity-hint")
    ?.setAttribute("data-t", `${settings.sensitivity}Hint`);
}
