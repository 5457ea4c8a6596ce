import type { Case } from "./cases.ts";
import type { Entry } from "./entry.ts";

/** A spec-kit story, or a requirement of Kiro, which has a number, or of OpenSpec, which has a name. */
export type Group = { readonly id: string; readonly isNamed: boolean };

const STORY =
  /^\P{L}*(?:(?:user )?story|US|historia(?: de usuario)?|história(?: d[eo] usuário)?|ユーザー?ストーリー|用[户戶]故事|使用者故事|사용자 스토리)[ #-]{0,2}(\d+[a-z]?)(?![\p{sc=Latin}\d])/iu;
const REQUIREMENT = "requirement|req|requisito|requerimiento|exigence|anforderung|требование|要件|要求|需求|요구 ?사항";
const NUMBERED = new RegExp(`^\\P{L}*(?:${REQUIREMENT})[ #-]{0,2}(\\d+(?:\\.\\d+)?)`, "iu");
const NAMED = new RegExp(`^(?:${REQUIREMENT})[:：]\\s*(.+)`, "iu");
const OWN_ID = /^((?:US)?\d+[a-z]?(?:\.\d+)+[a-z]?): /;

export function groupNamed({ form, text }: Entry): Group | undefined {
  const [story, number] = [STORY.exec(text)?.[1], NUMBERED.exec(text)?.[1]];
  const name = form === "heading" ? NAMED.exec(text)?.[1] : undefined;
  const id = story ? `US${story}` : (number ?? name);
  return id === undefined ? undefined : { id, isNamed: id === name };
}

/** The case's text, after the id by which the spec's own tool and its `tasks.md` know it. */
export function withOwnId({ text, number }: Case, { id, isNamed }: Group, isPart: boolean): string {
  if (isNamed) return `${id} / ${text.replace(/^scenario[:：]\s*/i, "")}`;
  if (number === undefined || isPart) return `${id}: ${text}`;
  return `${number.includes(".") ? number : `${id}.${number}`}: ${text}`;
}

export function ownIdIn(text: string): string | undefined {
  return OWN_ID.exec(text)?.[1];
}
