package dev.orrery.dsl.api.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only the choice is tested here, so nothing is connected to. */
class ProxyChooserTest {
  private static String proxyFor(String url, String environment) throws IOException {
    Map<String, String> variables = new HashMap<>();
    for (String each : environment.split(";", -1)) {
      variables.put(each.split("=", 2)[0], each.split("=", 2)[1]);
    }
    return new ProxyChooser(variables).forUrl(URI.create(url)).map(WebUrls::hostOf).orElse("none");
  }

  @ParameterizedTest
  @CsvSource({
    "http://a.test, http_proxy=p:3128;HTTP_PROXY=q;all_proxy=r, p",
    "http://a.test, HTTP_PROXY=http://q/, q",
    "http://a.test, http_proxy=;HTTP_PROXY=q, none",
    "https://a.test, http_proxy=p, none",
    "https://a.test, http_proxy=p;ALL_PROXY=ann:p@ss@r, r",
    "http://a.test, http_proxy=p;NO_PROXY=*, none",
    "http://localhost, http_proxy=p, none",
    "http://localhost:8080, all_proxy=socks5://localhost:1080, none",
    "http://127.0.0.1, http_proxy=localhost, localhost"
  })
  void theVariablesRankAsInCurl(String url, String environment, String proxy) throws IOException {
    assertThat(proxyFor(url, environment)).isEqualTo(proxy);
  }

  @ParameterizedTest
  @CsvSource({
    "a.corp.test, 'x, Corp.test', none",
    "corp.test, .corp.test, none",
    "my_host.corp.test., *.corp.test, none",
    "notcorp.test, 'corp.test,', p",
    "corp.test, corp.test:80, none",
    "corp.test:81, corp.test:80, p",
    "10.1.2.3, 10.0.0.0/8, none",
    "11.1.2.3, 10.0.0.0/8 2.3 ::/0, p",
    "10.1.2.3:81, 10.1.2.3:81, none",
    "[fd00::1], fd00::/8, none",
    "[fd00::1]:81, [fd00:0::1]:81, none"
  })
  void noProxyTakesDomainsPortsAndNetworks(String host, String list, String proxy)
      throws IOException {
    assertThat(proxyFor("http://" + host, "http_proxy=p;no_proxy=" + list)).isEqualTo(proxy);
  }

  @Test
  void aProxyThatCannotBeUsedIsNamedWithoutItsPassword() {
    assertThatThrownBy(() -> proxyFor("http://a.test", "all_proxy=socks5://ann:hunter2@p"))
        .hasMessageStartingWith("all_proxy names a SOCKS proxy");
    assertThatThrownBy(() -> proxyFor("http://a.test", "http_proxy=http://ann:hunter2/x@p"))
        .hasMessageStartingWith("http_proxy does not read like")
        .hasMessageNotContaining("hunter2");
  }
}
