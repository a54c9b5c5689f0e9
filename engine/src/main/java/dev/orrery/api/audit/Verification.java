package dev.orrery.api.audit;

import dev.orrery.api.Digest;
import java.util.Optional;

/**
 * What a check of a history found. With a fault, the figures tell how far the check came.
 *
 * @param events how many were read, seals included
 * @param seals how many held
 * @param latestSeal the digest of the last of those, which is the one to keep
 * @param unsealedEvents how many events lie after it
 * @param fault the first thing that is wrong
 */
public record Verification(
    long events,
    long seals,
    Optional<Digest> latestSeal,
    long unsealedEvents,
    Optional<Fault> fault) {}
