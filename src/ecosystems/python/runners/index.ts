import { django } from "./django.ts";
import { pytest } from "./pytest.ts";
import { unittest } from "./unittest.ts";

export const RUNNERS = [pytest, django, unittest];

export const WRAPPERS = /^(?:env|uv|poetry|pipenv|pdm|rye|xvfb-run|time)$/;
