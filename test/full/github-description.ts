import { readFileSync } from "node:fs";
import Ajv from "ajv";
import addFormats from "ajv-formats";

/** Turns OpenAPI's dialect into JSON Schema as it parses. */
function load(name) {
  const text = readFileSync(
    new URL(`node_modules/@octokit/${name}/generated/api.github.com.json`, import.meta.url),
    "utf8",
  );
  const description = JSON.parse(text, (_, node) => {
    if (typeof node !== "object" || node === null || Array.isArray(node)) return node;
    const { nullable, discriminator: _discriminator, example: _example, examples: _examples, ...rest } = node;
    return nullable === true ? { anyOf: [rest, { type: "null" }] } : rest;
  });
  const ajv = addFormats(
    new Ajv({
      strict: false,
      logger: false,
      validateSchema: false,
      allErrors: true,
      inlineRefs: false,
      code: { optimize: false },
    }),
  );
  ajv.addSchema(description, "github");
  const faultsIn = (value, path) => {
    const validate = ajv.getSchema(
      `github#/${path.map((key) => encodeURIComponent(String(key).replaceAll("/", "~1"))).join("/")}`,
    );
    return validate(value)
      ? []
      : validate.errors.slice(0, 4).map(({ instancePath, message }) => `${instancePath} ${message}`);
  };
  return { description, faultsIn };
}

const rest = load("openapi");
const webhooks = load("openapi-webhooks");

const follow = (node) =>
  node.$ref
    ?.split("/")
    .slice(1)
    .reduce((parent, key) => parent[key], rest.description) ?? node;

export function operationOf(method, route) {
  return rest.description.paths[route]?.[method.toLowerCase()];
}

export function exchangeFaults({ method, route, query, body, status, response }) {
  const operation = operationOf(method, route);
  if (!operation) return [`${method} ${route}: GitHub has no such route`];
  const at = ["paths", route, method.toLowerCase()];
  const json = ["content", "application/json", "schema"];
  const known = (operation.parameters ?? []).map((parameter) => follow(parameter).name);
  const faults = Object.keys(query)
    .filter((name) => !known.includes(name))
    .map((name) => `unknown parameter ${name}`);

  if (body !== undefined) {
    const fields = operation.requestBody.content["application/json"].schema.properties;
    faults.push(
      ...Object.keys(body)
        // GitHub's page on assigning Copilot has this field, and its description does not.
        .filter((name) => fields && !(name in fields) && name !== "agent_assignment")
        .map((name) => `unknown field ${name}`),
    );
    faults.push(...rest.faultsIn(body, [...at, "requestBody", ...json]).map((fault) => `request ${fault}`));
  }
  // The description lists only some of the errors, redirects and 304s that each route can give.
  if (status < 300 && !operation.responses[status]) faults.push(`unknown status ${status}`);
  else if (status < 300 && response !== undefined)
    faults.push(...rest.faultsIn(response, [...at, "responses", status, ...json]));
  return faults.map((fault) => `${method} ${route}: ${fault}`);
}

export function deliveryFaults({ event, payload }) {
  const name = [event, payload.action].filter(Boolean).join("-").replaceAll("_", "-");
  if (!webhooks.description.webhooks[name]) return [`${name}: GitHub has no such event`];
  const path = ["webhooks", name, "post", "requestBody", "content", "application/json", "schema"];
  return webhooks.faultsIn(JSON.parse(JSON.stringify(payload)), path).map((fault) => `${name}: ${fault}`);
}
