package dev.orrery.dsl.api.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialPatternsTest {
  @Test
  void credentialsAreKnownByTheNamesThatPeopleGiveThem() {
    assertThat(
            """
            password db_pass dbPass DB-PASS dbpass pwd adminPwd rootpw userpw PGPASSWORD initialpassword
            password_admin db_passwords password2 passwd passphrase pass_phrase keystore.password
            passwordHash secret apiKey APIKey api-keys x-api-key apikey AWS_SECRET_ACCESS_KEY
            aws_access_key_id client_secret clientSecrets secret_key_base secret_id ssh_key sshKey
            ssh_private_key privatekey private_key_pem key_content client-key-data tls.key license_key
            encryption_key kubeconfig kube_config authToken tokens token_prod creds credentials
            basic_auth Authorization vpn_psk store_password secretkey
            """
                .split("\\s+"))
        .allMatch(CredentialPatterns::isName);
  }

  @Test
  void whatOnlyTellsOfACredentialIsNotOne() {
    assertThat(
            """
            key keys key_name KeyName keypair ssh_key_name ssh_key_pair public_key ssh_public_key
            public_ssh_key ssh_key_pub ssh_authorized_keys token_url tokenEndpoint token_type token_ttl
            password_length passwordFile password_policy secret_name secretName secretname secret_store
            private_key_path ansible_ssh_private_key_file bypass compass passthrough pass_through passive
            passenger passport passwordless tokenizer secretary monkey keyboard keystone partition_key
            KmsKeyId max_tokens use_password auth_url author ping AccessTokenValidity token_expires_at
            ANSIBLE_HOST_KEY_CHECKING
            """
                .split("\\s+"))
        .noneMatch(CredentialPatterns::isName);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          postgres://u:pw@db/shop                            | pw
          git clone https://me@example.com:p@ss@host/a@v1    | p@ss
          redis://:a/b#c@cache:6379                          | a/b#c
          amqp://u:1234@broker                               | 1234
          jdbc:mysql://db/shop?user=u&password=pw&ssl=true   | pw
          jdbc:sqlserver://db;user=u;Password=pw;            | pw
          jdbc:oracle:thin:scott/tiger@db:1521               | tiger
          Pwd=pw;Server=db                                   | pw
          {'user': 'u', 'api_key': 'k1'}                     | k1
          > Authorization: Bearer t1                         | t1
          -----BEGIN EC PRIVATE KEY-----MHc-----END EC       | MHc
          -----BEGIN CERTIFICATE-----MHc                     |
          https://host:8443/users/me@example.com             |
          ssh://git@host:22/repo                             |
          http://[::1]:80/@me                                |
          https://u:${PASSWORD}@host/?token_type=a&key=b     |
          """)
  void andByTheirShapes(String text, String expected) {
    assertThat(CredentialPatterns.partsOf(text))
        .map(part -> text.substring(part.start(), part.end()))
        .isEqualTo(Stream.ofNullable(expected).toList());
  }
}
