import { tagFor } from "../../core/tags.ts";
import type { ContractInForce, Guardrails } from "../../spec/types.ts";
import type { DueWork } from "./types.ts";

/** One goal, or one task of it, that a change closes. Without a contract, `fault` says why. */
export type Claim = {
  readonly inForce?: ContractInForce;
  readonly task?: string;
  readonly fault?: string;
  readonly earlier?: DueWork["earlier"];
};

export function dueWorkOf(claims: readonly Claim[]): DueWork {
  const contracts = claims.flatMap(({ inForce, task }) =>
    inForce ? [{ ...inForce, isClaimed: (id?: string) => task === undefined || id === task }] : [],
  );
  const each = (listOf: (inForce: (typeof contracts)[number]) => readonly string[]) => [
    ...new Set(contracts.flatMap(listOf)),
  ];
  const due = contracts.flatMap(({ contract, plan, isClaimed }) =>
    contract.criteria
      .filter(
        ({ id, task }) =>
          isClaimed(task) || plan.tasks.some((other) => isClaimed(other.id) && other.proves.includes(id)),
      )
      .map((criterion) => ({ ...criterion, tag: tagFor(contract.issue, criterion.id) })),
  );
  return {
    due: [...new Map(due.map((criterion) => [criterion.tag, criterion])).values()],
    goal: each(({ contract, plan, isClaimed }) => [
      contract.goal,
      ...plan.tasks.filter(({ id }) => isClaimed(id)).map(({ description }) => description),
    ])
      .join(" ")
      .trim(),
    plannedFiles: each(({ plan, isClaimed }) =>
      plan.tasks.filter(({ id }) => isClaimed(id)).flatMap(({ files }) => files.map(({ path }) => path)),
    ),
    guardrails: each(({ contract }) => guardrailsOf(contract)),
    ontology: each(({ ontology }) => ontology),
    pinned: each(({ contract }) => contract.pins.map(({ path }) => path)),
    earlier: claims.flatMap(({ earlier = [] }) => earlier),
    faults: [...new Set(claims.flatMap(({ fault }) => fault ?? []))],
  };
}

export function guardrailsOf({ must, mustNot }: Guardrails = { must: [], mustNot: [] }): string[] {
  return [...must, ...mustNot.map((rule) => `${rule.replace(/\.$/, "")} (listed under Must not)`)];
}
