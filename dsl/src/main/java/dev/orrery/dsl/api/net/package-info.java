/** HTTP and TLS as all of Orrery speaks them: one client, one downloader, one reader of PEM. */
package dev.orrery.dsl.api.net;
