"""A visitor without a browser: it speaks Streamlit's protocol, so that a hundred fit on one machine."""

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


class Caller:
    def __init__(self, url, page, query=""):
        self.url, self.http = url, requests.Session()
        self.http.trust_env = False
        self.http.get(f"{url}/_stcore/health")
        self.socket = connect(
            f"ws{url[4:]}/_stcore/stream", subprotocols=["streamlit"], proxy=None, max_size=None, legacy=True
        )
        self.message = BackMsg(rerun_script={"page_name": page, "query_string": query})
        self.elements, self.session = [], None

    def _receive(self):
        message = ForwardMsg.FromString(self.socket.recv(timeout=300))
        if message.HasField("new_session"):
            self.session, self.elements = message.new_session, []
        elif message.delta.HasField("new_element"):
            self.elements.append(message.delta.new_element)
        return message

    def run(self, **widget):
        """Run the page to its end, with one widget changed."""
        states = self.message.rerun_script.widget_states.widgets
        del states[:]
        if widget:
            states.add(**widget)
        self.socket.send(self.message.SerializeToString())
        while True:
            message = self._receive()
            if (
                message.HasField("script_finished")
                and message.script_finished == message.FINISHED_SUCCESSFULLY
            ):
                return self

    def go(self, page):
        self.message.rerun_script.page_name = page
        return self.run()

    def all(self, kind):
        return [getattr(element, kind) for element in self.elements if element.HasField(kind)]

    def text(self):
        return " ".join(part.body for part in (*self.all("html"), *self.all("alert")))

    def upload(self, name, content):
        ask = BackMsg(
            file_urls_request={
                "request_id": "1",
                "file_names": [name],
                "session_id": self.session.initialize.session_id,
            }
        )
        self.socket.send(ask.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        (urls,) = message.file_urls_response.file_urls
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        self.http.put(
            self.url + urls.upload_url, files={"file": (name, content)}, headers=token
        ).raise_for_status()
        info = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        return self.run(
            id=self.all("file_uploader")[0].id, file_uploader_state_value={"uploaded_file_info": [info]}
        )

    def slide(self, place):
        slider = self.all("slider")[0]
        return self.run(id=slider.id, string_array_value={"data": [slider.options[place]]})

    def leave(self):
        self.socket.close()
        self.http.close()
