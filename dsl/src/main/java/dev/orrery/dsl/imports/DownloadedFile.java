package dev.orrery.dsl.imports;

import java.net.URI;

/**
 * A downloaded file.
 *
 * @param url where it was found, after any redirects
 */
public record DownloadedFile(URI url, String text) {}
