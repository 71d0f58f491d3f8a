import { expect, test } from "@playwright/test";
import * as fc from "fast-check";
import { originOf } from "../../src/address";
import { batches } from "../../src/batches";
import { MESSAGES } from "../../src/i18n";
import { Recent } from "../../src/recent";

test("an address is understood as people type it", () => {
  expect(originOf(" 127.0.0.1:8765 ")).toBe("http://127.0.0.1:8765");
  expect(originOf("localhost:8765/")).toBe("http://localhost:8765");
  expect(originOf("Tirai.Example.org")).toBe("https://tirai.example.org");
  expect(originOf("http://127.0.0.1:8765/login?token=secret")).toBe("http://127.0.0.1:8765");
  for (const bad of ["", "ftp://example.org", "http://", "two words", "https://*.example.org"]) {
    expect(() => originOf(bad), bad).toThrow("badAddress");
  }
});

test("batches keep every item in order, within their limits", async () => {
  const property = fc.property(fc.array(fc.nat(30)), (sizes) => {
    const made = [...batches(sizes, (size) => size, { count: 4, size: 20 })];
    expect(made.flat()).toEqual(sizes);
    for (const batch of made) {
      expect(batch.length).toBeLessThanOrEqual(4);
      if (batch.length !== 1) expect(batch.reduce((a, b) => a + b)).toBeLessThanOrEqual(20);
    }
  });
  await fc.assert(property, { seed: 1 });
});

test("a recent map forgets its oldest entry", () => {
  expect([...new Recent(2).set("a", 1).set("b", 2).set("c", 3).keys()]).toEqual(["b", "c"]);
});

test("both languages fill in the same sentences, and fit the stores' limits", () => {
  const filled = (messages: object): string[] =>
    Object.entries(messages).flatMap(([key, text]) => (text.includes("{}") ? [key] : []));
  expect(filled(MESSAGES.id)).toEqual(filled(MESSAGES.en));
  for (const { name, description } of Object.values(MESSAGES)) {
    expect(name.length).toBeLessThanOrEqual(45);
    expect(description.length).toBeLessThanOrEqual(132);
  }
});
