/** What a heading or a label says of all that stands under it. */
export type Meaning =
  | "criteria"
  /** These three are criteria only in a text that has none by that name, unless `cases` follow those. */
  | "requirements"
  | "expected"
  | "cases"
  /** More of the same, where it follows criteria. */
  | "more"
  | "optional"
  | "excluded"
  /** An aside among the criteria. Elsewhere it is the body of the issue, and may hold some. */
  | "background"
  | "aside";

const anyOf = (...names: string[]) => `(?:${names.join("|")})`;

const CRITERIA = anyOf(
  "acc?ept[ae]nce[ -](?:criteri\\w+|scenarios?|tests?|conditions?|checks?|requirements)",
  "(?:success|completion|exit|done|verification|validation) (?:criteri\\w+|conditions)",
  "criteria for (?:success|acceptance|completion)|conditions of (?:satisfaction|acceptance)|definition of done",
  "(?:done|complete|completed|finished|accepted|resolved|closed) (?:when|means)|done looks like",
  "crit[eè]res? d(?:['’]accept\\w+|e (?:validation|réussite|succès))|définition d[eu] (?:fini|terminé)",
  "crit[eé]rios? de (?:aceptaci[oó]n|aceit[\\p{L}]+|éxito|sucesso)|e?s?cen[aá]rios de ace\\p{L}+|criteri di accettazione",
  "definici[oó]n de (?:hecho|terminado)|definição de pronto",
  "(?:akzeptanz|abnahme|erfolgs)(?:kriteri\\w+|szenarien)|acceptatiecriteria|acceptanskriterier|akseptansekriterier",
  "kryteria akceptacji|akceptační kritéria|kabul kriterleri|tiêu chí (?:chấp nhận|nghiệm thu)|kriteria penerimaan",
  "критери[ий] (?:при[её]мки|готовности)|критерії (?:прийняття|приймання)",
  "(?:受け?入れ?|完了|達成|合格)の?(?:条件|基準|シナリオ)|完了の定義|[验驗]收(?:标准|標準|条件|條件|场景|場景|情境)|完成(?:标准|標準)",
  "(?:인수|수락|수용|완료|승인) ?(?:조건|기준|시나리오)",
);
const SHORT_FOR_CRITERIA = "acs?|a\\/c|dod|acceptance(?: checklist)?|criteria|criterios|kriterien|critères";
const REQUIREMENTS = anyOf(
  "(?:[\\w-]+ )?requirements?|(?:test )?scenarios|test cases|deliverables",
  "anforderungen|requisitos|exigences|требования|要件|需求|요구 ?사항",
);
const EXPECTED = anyOf(
  "(?:expected|desired)(?!.*actual)(?: [\\w/]+){0,2}|expectations?|what (?:should happen|(?:did )?(?:you|i) expect.*)",
  "comportement attendu|comportam?i?ento esperado|erwartetes verhalten|期待(?:する|される)(?:動作|結果|挙動)|[期预]望?期?(?:行为|结果)",
);
const CASES = "(?:edge|error|corner|special|negative|boundary)[ -]cases?|(?:must|should)[ -]haves?";
const MORE = anyOf(
  "(?:edge|error|negative|other)[ -](?:cases?|handling|paths?)|errors|(?:un)?happy path",
  "(?:(?:non-?)?functional|additional|further|general|more|other)(?: criteria| acs?)|(?:non-?)?functional|general",
  "must|required|also|additionally|and|plus",
);
const OPTIONAL = "nice[ -]to[ -]haves?|optional(?:ly)?|bonus|stretch(?: goals?)?|could[ -]haves?|if possible";
const EXCLUDED = anyOf(
  "out[ -]of[ -]scope|not (?:in (?:scope|this)|included|part of)|(?:what )?we(?: are|['’]re| will) not doing|non[ -]?goals?|won['’]?t (?:do|have|fix)|removed requirements",
  "hors (?:périmètre|scope)|fuera del? alcance|fora d[eo] escopo|nicht im (?:umfang|scope)|対象外|スコープ外|やらないこと|不在范围|범위 (?:외|밖)",
);
const QUALIFIERS =
  "additional|any|other|more|further|extra|open|related|relevant|useful|technical|tech|implementation|design|dev|developer|testing|debug|system|environment|affected|key";
const BACKGROUND = "background|motivation|rationale|why|details|context|user story";
const ASIDE = anyOf(
  `(?:(?:${QUALIFIERS})[ /]+){0,2}(?:notes?|context|info(?:rmation)?|references?|links?|questions?|points|logs?|hints?|files)(?: (?:for|on|and|to|&) .*)?`,
  "(?:\\w+ )?versions?|assumptions|implementation|(?:things to )?consider(?:ations)?",
  "(?:technical|implementation|tech|additional|more|other) (?:details|plan|approach|ideas?|considerations|comments)",
  "see also|related(?: \\w+)?|resources|screenshots?|mockups?|attachments|nb|ps",
  "(?:steps? |how )?to reproduce.*|repro(?:duction)?(?: \\w+)?|steps|(?:actual|current|observed)(?: \\w+)?|what happen(?:s|ed)",
  "(?:\\w+ )?environments?|system|platforms?|os|operating systems?|browsers?|affected \\w+|(?:\\w+ )?workarounds?|.*\\balternatives?\\b.*",
  "(?:pre-?\\w+|submission|issue) check(?:list|s)|prerequisites|before submitting|code of conduct|terms|contribut\\w+|.*willing to.*",
  "dependencies|depends on|blocked by|risks?|priority|estimate|effort|size|story points|labels|assignee|owner|status",
  "for (?:reference|context|information).*|fyi|(?:\\w+ ){0,4}tried(?: so far)?|offene fragen|questions ouvertes|preguntas abiertas",
  "future(?: \\w+)?|follow[ -]?ups?|later|next steps|definition of ready",
  "notas?|observa(?:ciones|ções)|remarques?|anmerkungen|hinweise?|notizen|примечани[яе]|заметки|備考|補足|メモ|参考|[备備][注註]|참고(?: ?사항)?|비고",
);

const whole = (names: string) => new RegExp(`^(?:${names})$`, "u");
const WHOLE_NAMES: readonly [Meaning, RegExp][] = [
  ["criteria", whole(`${CRITERIA}|${SHORT_FOR_CRITERIA}`)],
  ["excluded", whole(EXCLUDED)],
  ["optional", whole(OPTIONAL)],
  ["cases", whole(CASES)],
  ["more", whole(MORE)],
  ["expected", whole(EXPECTED)],
  ["requirements", whole(REQUIREMENTS)],
  ["background", whole(BACKGROUND)],
  ["aside", whole(ASIDE)],
];
const PARTS_OF_NAMES: readonly [Meaning, RegExp][] = [
  ["excluded", new RegExp(`^(?:\\S+ )?${EXCLUDED}`, "u")],
  ["optional", new RegExp(`^(?:${OPTIONAL}) (?:criteria|features|extras|for\\b)`, "u")],
  ["criteria", new RegExp(`^(?:\\S+ ){0,2}${CRITERIA}(?!\\p{sc=Latin})`, "u")],
];
const ENDS_AS_CRITERIA = new RegExp(`${CRITERIA}.{0,30}[:：]$`, "iu");
const MARKED_OPTIONAL = new RegExp(`^\\P{L}*(?:${OPTIONAL})\\s*[:,)\\]]|[(\\[](?:${OPTIONAL})[)\\]]\\.?$`, "iu");
const MAX_NAME = 100;

/** For a line that only its words could make a label: all of it must be a known name. */
export function meaningOfName(text: string): Meaning | undefined {
  if (text.length > MAX_NAME) return undefined;
  const name = bare(text.replace(/[(（].*[)）]/, ""));
  return WHOLE_NAMES.find(([, names]) => names.test(name))?.[0];
}

/** For what is surely a heading or a label. It may go on after its name, or give it in two languages. */
export function meaningOf(text: string): Meaning | undefined {
  if (text.length > MAX_NAME) return undefined;
  const parts = text.split(/ [/|–—-] |[(（:：／]/).map(bare);
  const [byPart] = parts.flatMap((part) => PARTS_OF_NAMES.find(([, names]) => names.test(part))?.[0] ?? []);
  return meaningOfName(text) ?? byPart ?? (ENDS_AS_CRITERIA.test(text) ? "criteria" : undefined);
}

export function isMarkedOptional(text: string): boolean {
  return MARKED_OPTIONAL.test(text);
}

function bare(text: string): string {
  return text
    .toLowerCase()
    .replace(/^(?::\w+:|h\d\.|\P{L})+/u, "")
    .replace(/\P{L}+$/u, "");
}
