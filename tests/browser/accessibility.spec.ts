import { expect } from "@playwright/test";
import { seriousViolations, test } from "./app";

test("axe finds nothing serious, in the light theme or the dark", async ({ app, page }) => {
  const check = async (name?: string) => {
    for (const [colorScheme, only] of [["dark", ["color-contrast", "link-in-text-block"]], ["light"]] as const) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      expect(await seriousViolations(page, only), name).toEqual([]);
    }
  };
  await app.scrubber.fill("12");
  await app.press("ArrowDown");
  await expect(app.reason).toBeVisible();
  await check();
  await app.press("t");
  await expect(page.getByRole("columnheader", { name: "Waits" })).toBeVisible();
  await check();
  await app.press("t", "i");
  await app.field("IssueWidth").fill("4");
  await app.button("Timing").click();
  await check();
  await app.button("File").click();
  await expect(app.button("Undo")).toBeVisible();
  await check();
  await app.button("Source").click();
  await page.getByRole("button", { name: "Warps", exact: true }).click();
  await expect(app.verdict).toContainText("warp instructions");
  await app.scrubber.fill("40");
  await app.press("ArrowDown");
  for (const name of ["Multiprocessor", "Latency by line", "Warps needed", "Tables", "Buffers"]) {
    await page.getByRole("button", { name }).click();
    await check(name);
  }
  await app.press("m");
  await expect(page.getByRole("listbox")).toBeVisible();
  await check();
  await app.press("Escape");
  const link = await app.save("Mine");
  await check();
  await page.goto(link.replace("/s/", "/embed/"));
  await expect(app.reason).toBeVisible();
  await check();
  await page.goto("/?lesson=hazards&step=4");
  await app.button("Check").click();
  await expect(app.reason).toBeVisible();
  await check();
  await page.goto("/models");
  await page.getByText("NVIDIA Olympus").click();
  await check();
});
