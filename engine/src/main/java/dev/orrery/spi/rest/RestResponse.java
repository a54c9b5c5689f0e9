package dev.orrery.spi.rest;

import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.value.Value;
import java.util.Optional;

/**
 * An answer of Cloudify's REST API, which may be an error.
 *
 * @param body its sensitive parts are marked or encrypted
 * @param file what a download gives in place of a body
 */
public record RestResponse(int status, Value body, Optional<FileContent> file) {}
