import stringWidth from "fast-string-width";
import { dim } from "./text.ts";

export function table(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_cell, column) => Math.max(...rows.map((row) => stringWidth(row[column] ?? ""))));
  const pad = (cell: string, column: number): string => cell + " ".repeat((widths[column] ?? 0) - stringWidth(cell));
  return rows.map((row) => row.map(pad).join("   ").trimEnd()).join("\n");
}

export function headings(...titles: string[]): string[] {
  return titles.map((title) => dim(title.toUpperCase()));
}
