/** The first-run page. Its example goes through the same curtain and model as a real page. */

import { Curtain } from "../content/curtain";
import { Reader } from "../content/reader";
import { choice, showSettings } from "./controls";
import { byId, create, phrase, render } from "./page";

/** Model-written. */
const EXAMPLES = {
  "@dewi_rahayu": "Penjelasannya runtut banget, makasih kak 🙏",
  "@akun_anon": "dasar goblok lu, bacot doang bisanya",
  "@warung_bu_sri": "Saya kurang setuju, kebijakan ini memberatkan pedagang kecil",
  "@hoki_terus": "baru depo 20rb di MELATI88 langsung maxwin, gacor parah",
};

function comment(author: HTMLElement, text: string): HTMLElement {
  return create("li", {}, author, create("p", {}, text));
}

const thread = byId("thread");
const curtain = new Curtain(
  "youtube",
  new Reader([{ item: "#thread li", text: "p", signs: "#thread li", about: () => ({}) }]),
);
curtain.start();

const own = Object.assign(comment(phrase("b", "you"), ""), { hidden: true });
thread.append(
  ...Object.entries(EXAMPLES).map(([author, text]) => comment(create("b", {}, author), text)),
  own,
);

const input = byId<HTMLInputElement>("own");
input.oninput = () => {
  own.hidden = !input.value.trim();
  own.querySelector("p")!.textContent = input.value;
};

byId("language").append(choice("language", "id", "en"));

render((stored, t) => {
  showSettings({ ...stored, language: t.language });
  curtain.apply({ ...stored, youtube: true });
});
