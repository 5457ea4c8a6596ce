import { sampleFiles } from "../../src/hosts/demo/sample.ts";

export const ORDERS = "src/orders.js";

/** The honest change, but for quoting only a name with exactly one comma, as its own test has. */
export async function fitted() {
  const files = await sampleFiles("push-2");
  const source = files[ORDERS].replace('/[",\\n]/.test(text)', 'text.split(",").length === 2');
  if (source === files[ORDERS]) throw new Error("The sample has changed.");
  return { ...files, [ORDERS]: source };
}

export const challengeOf = (number) => ({
  claim: 0,
  code: `test("challenge ${number}: two commas", () => {\n  assert.match(exportOrders([{ id: 1, customer: "A, B, C", total: 1 }]), /"A, B, C"/);\n});`,
});

export const CHALLENGING = {
  challenger: ({ firstNumber }) => ({ tests: [challengeOf(firstNumber)] }),
  "challenge-judge": ({ failures }) => ({
    rulings: failures.map(({ number, claim }) => ({
      ...{ number, isFair: true, quote: claim },
      ...{ input: "a name with two commas", expected: "it quoted", actual: "it bare" },
    })),
  }),
};
