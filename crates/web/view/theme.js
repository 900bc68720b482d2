// A page follows the system's light or dark theme until this button is pressed.

import { button, icon } from "./dom.js";

export function themeButton() {
  const { style } = document.documentElement;
  const flip = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  };
  return button("Light or dark", flip, icon("theme"));
}
