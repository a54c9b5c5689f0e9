package dev.orrery.engine.audit.report;

import static dev.orrery.engine.audit.report.HtmlFragments.note;
import static j2html.TagCreator.body;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.head;
import static j2html.TagCreator.html;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.style;
import static j2html.TagCreator.title;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.engine.store.content.AtomicFile;
import j2html.Config;
import j2html.rendering.FlatHtml;
import j2html.tags.DomContent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;

/** An HTML file that holds its own style sheet, and lets a browser load or run nothing else. */
final class HtmlPage {
  private HtmlPage() {}

  /** The content is asked for only once the file's folder has proved writable. */
  static void write(Path file, String title, Supplier<DomContent> content) {
    AtomicFile.write(file, out -> out.write(render(title, content.get()).getBytes(UTF_8)));
  }

  private static String render(String title, DomContent content) throws IOException {
    // A browser hashes the text after it has made all line ends alike.
    String css =
        IOUtils.toString(HtmlPage.class.getResource("report.css"), UTF_8).replace("\r\n", "\n");
    String hash =
        Base64.getEncoder()
            .encodeToString(HexFormat.of().parseHex(Digest.of(css.getBytes(UTF_8)).hex()));
    String policy =
        "default-src 'none'; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'"
            .formatted(hash);
    // j2html's global settings belong to the program that embeds the engine.
    return html(
            head(
                meta().withCharset("utf-8"),
                meta().attr("http-equiv", "Content-Security-Policy").withContent(policy),
                meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                title(title),
                style(rawHtml(css))),
            body(h1(title), note("Times are in UTC, and lists begin with the newest."), content))
        .withLang("en")
        .render(FlatHtml.into(new StringBuilder("<!DOCTYPE html>\n"), Config.defaults()))
        .append('\n')
        .toString();
  }
}
