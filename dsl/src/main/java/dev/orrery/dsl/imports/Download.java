package dev.orrery.dsl.imports;

import java.net.URI;

/**
 * A downloaded file.
 *
 * @param url where it was found, after any redirects
 */
public record Download(URI url, String text) {}
