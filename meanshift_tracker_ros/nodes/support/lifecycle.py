"""A lifecycle node that answers a transition which is not possible."""

from typing import Any

from rclpy.lifecycle import LifecycleNode


class ForgivingLifecycleNode(LifecycleNode):
    """rclpy's own raises instead, which stops the executor and leaves the caller waiting."""

    def __init__(self, node_name: str, **options: Any) -> None:
        super().__init__(node_name, **options)
        service = next(each for each in self.services if each.srv_name.endswith("/change_state"))
        change_state = service.callback

        def answer(request: Any, response: Any) -> Any:
            try:
                return change_state(request, response)
            except RuntimeError:
                self.get_logger().warning(f"transition {request.transition.id} is not possible now")
                response.success = False
                return response

        service.callback = answer
