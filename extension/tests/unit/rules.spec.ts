import { expect, test } from "@playwright/test";
import { Rules } from "../../src/background/rules";
import { DEFAULTS, type Settings } from "../../src/settings";
import { builtModel } from "../support/model";

async function rules(own: Partial<Settings>): Promise<Rules> {
  return new Rules({ ...DEFAULTS, ...own }, (await builtModel()).encoder);
}

test("a blocked word is found in any case and disguise", async () => {
  const own = await rules({ blockedWords: ["Bocoran"] });
  const texts = [
    "ada BOCORAN!",
    "ada b0c0ran",
    "ada 𝐛𝐨𝐜𝐨𝐫𝐚𝐧",
    "ada b o c o r a n",
    "bocoraaaan",
    "#bocoran",
  ];
  expect(texts.filter((text) => !own.blocks(text))).toEqual([]);
});

test("a blocked word blocks nothing but itself", async () => {
  const cases: [string, string, string][] = [
    ["asu", "dasar asu", "asumsi saya"],
    ["bego", "dasar b*g*", "bagi dua"],
    ["02", "pilih 02", "harganya 15 ribu"],
    ["0", "skor 0", "skor 7"],
    ["mawar88", "main di MAWAR88", "bunga mawar12"],
    ["bts", "konser BTS", "lewat batas"],
    ["ganti menteri", "ganti  menteri!", "menteri ganti mobil"],
    ["🍉", "bebas🍉", "bebas 🍎"],
    ["剧透", "ada 剧透", "ada 你好"],
  ];
  for (const [word, blocked, harmless] of cases) {
    const own = await rules({ blockedWords: [word] });
    expect([own.blocks(blocked), own.blocks(harmless)], word).toEqual([true, false]);
  }
});

test("a rule with no word in it matches nothing", async () => {
  const own = await rules({ blockedWords: [".*", "\u200b", " "], allowedWords: ["("] });
  expect(["", "halo .*", "..."].filter((text) => own.blocks(text))).toEqual([]);
  expect(own.withoutAllowed("halo (semua)")).toBe("halo (semua)");
});

test("allowed words and phrases are left out, and nothing else is", async () => {
  const own = await rules({ allowedWords: ["anjing", "babi guling"] });
  const left = (text: string): string => own.withoutAllowed(text).replace(/ +/g, " ").trim();
  expect(left("ANJING,goblok")).toBe(",goblok");
  expect(left("anj1ng lu")).toBe("lu");
  expect(left("Babi guling enak, dasar babi")).toBe("enak, dasar babi");
});

test("an author is trusted by handle or by profile link", async () => {
  const own = await rules({
    trustedAuthors: ["Budi", "https://www.youtube.com/@sari.w/videos", "x.com/Tono?s=20"],
  });
  const authors = ["@budi", "@Sari.W", "@tono", "@budi2", undefined];
  expect(authors.map((author) => own.trusts(author))).toEqual([true, true, true, false, false]);
});
