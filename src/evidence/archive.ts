import { Unzip, UnzipInflate } from "fflate";
import { type Reading, unreadable } from "../core/problem.ts";
import { EVIDENCE_FILE, type Evidence, MAX_EVIDENCE_BYTES, readEvidence } from "./evidence.ts";

/** Deflate packs at most about 1,000 to 1, so no slice grows past some 16 MB. */
const SLICE_BYTES = 16_384;

/** An archive can lie about its sizes, so it is inflated a slice at a time, and given up at the limit. */
export function readEvidenceArchive(archive: Uint8Array): Reading<Evidence> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = new Unzip((file) => {
    file.ondata = (error, chunk) => {
      if (error) throw error;
      size += chunk.length;
      chunks.push(chunk);
    };
    if (file.name === EVIDENCE_FILE) file.start();
  });
  reader.register(UnzipInflate);
  try {
    for (let start = 0; start < archive.length && size <= MAX_EVIDENCE_BYTES; start += SLICE_BYTES) {
      reader.push(archive.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= archive.length);
    }
  } catch {
    return unreadable("its zip archive is damaged");
  }
  if (size > MAX_EVIDENCE_BYTES) return unreadable(`over the limit of ${MAX_EVIDENCE_BYTES / 1_000_000} MB`);
  return size === 0 ? unreadable("not in a zip archive") : readEvidence(Buffer.concat(chunks).toString());
}
