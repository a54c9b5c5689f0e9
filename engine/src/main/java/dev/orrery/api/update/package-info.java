/**
 * Moving a deployment to another blueprint or other inputs, and seeing first what that would do.
 */
package dev.orrery.api.update;
