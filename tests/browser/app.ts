import { test as base, expect, type Page } from "@playwright/test";
import { CELL, MINIMAP, RULER } from "../../web/src/timeline/viewport";

/** The page, as its user sees it. */
export class App {
  constructor(readonly page: Page) {}

  region(name: string) {
    return this.page.getByRole("region", { name, exact: true });
  }
  get verdict() {
    return this.region("Verdict");
  }
  get editor() {
    return this.page.getByRole("textbox", { name: "Assembly source" });
  }
  get scrubber() {
    return this.page.getByRole("slider", { name: "Cycle" });
  }
  get reason() {
    return this.region("Inspector").locator(".reason");
  }
  get canvas() {
    return this.region("Timeline").locator("canvas");
  }

  async cycle() {
    return Number(await this.scrubber.inputValue());
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async paste(text: string) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor.click();
    await this.press("ControlOrMeta+a", "ControlOrMeta+v", "Escape");
  }

  async chooseModel(search: string) {
    await this.press("m");
    await this.page.getByRole("combobox", { name: "Search the models" }).fill(search);
    await this.press("Enter");
  }

  /** With the timeline at its start and fully zoomed in. */
  async clickCell(row: number, cycle: number) {
    const labels = 250;
    await this.canvas.click({
      position: { x: labels + (cycle + 0.5) * CELL, y: MINIMAP + RULER + 4 + (row + 0.5) * CELL },
    });
  }
}

/** Opens the page, and fails any test during which it throws. */
export const test = base.extend<{ app: App }>({
  app: async ({ page }, use) => {
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto("/");
    const app = new App(page);
    await expect(app.verdict).toContainText("cycles per iteration");
    await use(app);
    expect(errors).toEqual([]);
  },
});
