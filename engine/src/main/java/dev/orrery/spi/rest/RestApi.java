package dev.orrery.spi.rest;

/** Answers REST requests with no server. */
public interface RestApi {
  /** It blocks. A refusal is a response with an error's status. */
  RestResponse answer(RestRequest request, RestCaller caller);
}
