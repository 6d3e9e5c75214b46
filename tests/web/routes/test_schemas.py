import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis.specs.openapi.checks import positive_data_acceptance

from samehand.web.app import create_app

schema = schemathesis.openapi.from_dict(create_app().openapi())


@schema.parametrize()
@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
def test_every_route_keeps_to_its_description(server, case):
    # A blank text or a file of noise fits the schema, and is rightly refused.
    response = case.call_and_validate(base_url=server.url, excluded_checks=[positive_data_acceptance])
    if response.status_code == 202:
        assert server.client.post(f"/api/jobs/{response.json()['id']}/cancel").status_code == 204
